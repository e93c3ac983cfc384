import { answer, request } from "../schema/judge-trial.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { askModel, modelIn } from "../src/model/model.ts";

export const judge = endpoint({
  method: "post",
  path: "/v1/judge",
  summary: "Put one question to the model that is set as judge. Nothing is stored",
  body: request,
  answer,
  async handle({ env }, { body }) {
    const model = modelIn(env);
    return model ? { hasModel: true, ...(await askModel(model, body)) } : { hasModel: false };
  },
});
