FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack --pack-destination /tmp

# The package as npm would install it, but with the versions of the lock file. What is optional serves only the build.
WORKDIR /opt/tagwarden
RUN tar -xzf /tmp/tagwarden-*.tgz --strip-components=1 \
  && cp /source/package-lock.json . \
  && npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
COPY --from=build /opt/tagwarden /opt/tagwarden
RUN ln -s /opt/tagwarden/bin/tagwarden.js /usr/local/bin/tagwarden \
  && install -d -o node -g node /data
# The image's user `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
# With DATABASE_URL the volume is easily left out or lost, so the encryption key must then come from a variable.
ENV PORT=3000 TAGWARDEN_DATA=/data TAGWARDEN_EPHEMERAL=1
EXPOSE 3000
HEALTHCHECK --start-period=60s --interval=15s --timeout=10s \
  CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tagwarden"]
CMD ["serve", "--host", "0.0.0.0"]
