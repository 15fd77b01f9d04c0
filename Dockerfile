ARG BASE=debian:trixie-slim

FROM ${BASE} AS python
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/*

FROM python AS build
RUN apt-get update -qq && apt-get install -qq --no-install-recommends python3-venv
COPY . /source
RUN python3 -m venv /opt/jousting && /opt/jousting/bin/pip install --quiet /source

FROM python
RUN useradd --uid 10001 jousting && install --directory --owner jousting --group jousting --mode 700 /data
COPY --from=build /opt/jousting /opt/jousting
ENV PATH=/opt/jousting/bin:/usr/bin:/bin JOUSTING_DATA=/data HOST=0.0.0.0 PORT=8000
USER jousting
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD python -c "import os, urllib.request as r; r.urlopen('http://127.0.0.1:' + os.environ['PORT'] + '/healthz')"
CMD ["jousting"]
