# PostgreSQL in place of SQLite. Add COMPOSE_FILE=compose.yaml:deploy/postgres.yaml and a DATABASE_PASSWORD to .env.
services:
  site:
    environment:
      DATABASE_URL: postgres://jousting@database/jousting
      PGPASSWORD: ${DATABASE_PASSWORD}
    networks: [default, database]
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: jousting
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Put DATABASE_PASSWORD in .env}
    networks: [database]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username jousting
      interval: 5s
    volumes:
      - database:/var/lib/postgresql/data

networks:
  database:
    internal: true

volumes:
  database:
