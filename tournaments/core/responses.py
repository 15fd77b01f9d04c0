"""The two answers that many views give: a tap is done, or here is a file."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django_htmx.http import HttpResponseClientRedirect


def done(request: HttpRequest, go_to: str | None = None) -> HttpResponse:
    """With nowhere to go the answer is empty, because the page's stream brings what changed."""
    if go_to is None:
        return HttpResponse(status=204)
    return HttpResponseClientRedirect(go_to) if request.headers.get("HX-Request") else redirect(go_to)


def download(content: str | bytes, title: str, extension: str, content_type: str) -> HttpResponse:
    filename = f"{slugify(title, allow_unicode=True) or 'jousting'}.{extension}"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def download_json(data: object, title: str) -> HttpResponse:
    return download(json.dumps(data, ensure_ascii=False) + "\n", title, "json", "application/json")
