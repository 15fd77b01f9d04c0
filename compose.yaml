# The site behind Caddy, which gets and renews its certificate. Put DOMAIN=joust.example.org in a file called .env.
name: jousting

services:
  site:
    build: .
    init: true
    restart: unless-stopped
    environment:
      JOUSTING_URL: https://${DOMAIN:?Put DOMAIN=joust.example.org in a file called .env}
      # The site's port is not published, so only Caddy can reach it.
      FORWARDED_ALLOW_IPS: "*"
    volumes:
      - data:/data

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  certificates:
