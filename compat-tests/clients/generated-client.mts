// Drives a broker through types that openapi-typescript has generated from /openapi.json.
import createClient from "openapi-fetch";
import type { paths } from "./generated/control-api.js";

declare const process: { env: Record<string, string | undefined> };

function answer<T>({ data, error }: { data?: T; error?: { error: string } }): T {
  if (data === undefined) throw new Error(error?.error);
  return data;
}

const main = createClient<paths>({ baseUrl: process.env.EMBEDDEDBROKER_CONTROL_URL });
const started = answer(await main.POST("/brokers", { body: { topics: ["orders:2"], config: { "num.partitions": "3" } } }));
const broker = createClient<paths>({ baseUrl: started.controlUrl });
const params = { path: { topic: "orders" } };

const body = [{ key: "42", value: "tea", headers: [{ name: "by", value: "ann" }], partition: 1 }];
console.log("stored", answer(await broker.POST("/topics/{topic}/records", { params, body })).stored.toFixed());
for (const record of answer(await broker.POST("/topics/{topic}/await", { params }))) {
  console.log(record.partition.toFixed(), record.value?.toUpperCase(), record.headers[0].name);
}

const fault = answer(await broker.POST("/faults", { body: { action: "FAIL", error: "NOT_ENOUGH_REPLICAS", apis: ["PRODUCE"], optional: true } }));
console.log("hits", answer(await broker.GET("/faults/{fault}", { params: { path: { fault: fault.id } } })).hits.toFixed());

// @ts-expect-error: this call needs its body
console.log((await broker.POST("/clock/advance")).response.status.toFixed());
answer(await main.DELETE("/brokers/{broker}", { params: { path: { broker: started.id }, query: { failed: false } } }));
