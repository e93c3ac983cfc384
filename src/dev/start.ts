// `npm start`: the Worker that is deployed, under Miniflare.
import { variablesOf } from "../../schema/settings.ts";
import { serveUntilStopped, servingCommand } from "../cli/serving.ts";
import { printFailure } from "../cli/terminal.ts";
import { startLocalService } from "./service.ts";

await servingCommand("npm start --")
  .description("Run the Worker on 127.0.0.1, over the data folder's database or LIBSQL_URL")
  .action(async ({ port, data }: { port: number; data: string }) => {
    const variables = variablesOf(process.env);
    const service = await startLocalService({ port, data, variables, log: process.stdout });
    // Without workerd the service answers nothing, so it exits.
    const died = service.ended.then(() => {
      throw new Error("The Workers runtime, workerd, has stopped.");
    });
    await serveUntilStopped(service, data, died);
  })
  .parseAsync()
  .catch(printFailure);
