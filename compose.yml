# Two replicas behind one address, sharing PostgreSQL, a Chroma server and a volume.
# Untried: this file has never been run. tests/system/test_replicas.py runs the same parts.
# In .env, set SLACK_BOT_TOKEN, SLACK_SIGNING_SECRET, POSTGRES_PASSWORD (letters and digits)
# and MUNSHI_DOMAIN, the public name that Slack will call.
services:
  munshi:
    build: .
    image: munshi
    env_file: .env
    environment:
      MUNSHI_DATABASE_URL: postgresql://munshi:${POSTGRES_PASSWORD:?}@postgres/munshi
      MUNSHI_CHROMA_URL: http://chroma:8000
    volumes: [home:/data]
    depends_on:
      postgres: { condition: service_healthy }
      chroma: { condition: service_started }
    deploy: { replicas: 2 }
    stop_grace_period: 90s
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: munshi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --username, munshi]
      interval: 5s
    restart: unless-stopped

  # It has no authentication, so it publishes no port.
  chroma:
    image: chromadb/chroma:1.5.9
    volumes: [chroma:/data]
    restart: unless-stopped

  # Gets a certificate, and lets only Slack's route through.
  proxy:
    image: caddy:2
    ports: ["80:80", "443:443"]
    configs: [{ source: caddy, target: /etc/caddy/Caddyfile }]
    volumes: [certificates:/data]
    restart: unless-stopped

configs:
  caddy:
    content: |
      ${MUNSHI_DOMAIN:?} {
        reverse_proxy /slack/events {
          dynamic a munshi 3000
          lb_try_duration 2s
        }
      }

volumes:
  home:
  postgres:
  chroma:
  certificates:
