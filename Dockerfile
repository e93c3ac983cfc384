# replyonce serve, with its data in the volume /data. docs/self-hosting.md shows how to run it.
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm pack --pack-destination /tmp
WORKDIR /app
RUN npm install --prefix . /tmp/replyonce-*.tgz

FROM node:24-slim
COPY --from=build /app /app
RUN install -d -o node -g node -m 700 /data
ENV PATH=/app/node_modules/.bin:$PATH
USER node
VOLUME /data
EXPOSE 8787
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8787/health').then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["replyonce", "serve", "--host", "0.0.0.0", "--data", "/data"]
