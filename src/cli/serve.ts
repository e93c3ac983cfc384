import { serveUntilStopped, servingCommand } from "./serving.ts";

interface ServeOptions {
  host: string;
  port: number;
  data: string;
}

export const serve = servingCommand("serve")
  .description("Run the service on this machine, over the data folder's database or LIBSQL_URL")
  .option("--host <address>", "where to listen; any but loopback needs REPLYONCE_KEYS", "127.0.0.1")
  .action(async ({ host, port, data }: ServeOptions) => {
    const { variablesOf } = await import("../../schema/settings.ts");
    const { startServer } = await import("../local/server.ts");
    const service = await startServer({ host, port, data, variables: variablesOf(process.env) });
    await serveUntilStopped(service, data);
  });
