// Declares the one class that we use, because Cloudflare's full types clash with Node's globals.
declare module "cloudflare:workers" {
  export class DurableObject<Env> {
    protected readonly env: Env;
  }
}
