# Tagwarden on PostgreSQL. docs/server.md says how to write the .env file that this needs.
name: tagwarden

services:
  tagwarden:
    build: .
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    ports: ['127.0.0.1:3000:3000']
    environment:
      # The database has no certificate, and is reached only over this project's own network.
      DATABASE_URL: postgresql://tagwarden@database/tagwarden?sslmode=disable
      # Apart from the URL, so that it needs no escaping.
      PGPASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
      NEXTAUTH_SECRET: ${NEXTAUTH_SECRET:?Set it in .env}
      TAGWARDEN_ENCRYPTION_SECRET: ${TAGWARDEN_ENCRYPTION_SECRET:?Set it in .env}
      # Passed on if they are set.
      NEXTAUTH_URL:
      TAGWARDEN_ADMIN_PASSWORD:
      TAGWARDEN_ADMIN_TOKEN:
    volumes: ['files:/data']
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:15-bookworm
    restart: unless-stopped
    user: postgres
    environment:
      POSTGRES_USER: tagwarden
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
    volumes: ['database:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, as the server that sets the database up answers on its socket already.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tagwarden]
      interval: 5s
      retries: 12

volumes:
  database:
  files:
