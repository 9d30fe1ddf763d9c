// Prints what is wrong with a file by a draft-04 JSON Schema, as a JSON list.
// Usage: node schema.js FILE SCHEMA [SCHEMA_THAT_IT_REFERS_TO...]
import { readFileSync } from "node:fs";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";

const [file, schema, ...others] = process.argv
  .slice(2)
  .map((path) => JSON.parse(readFileSync(path, "utf8")));
const ajv = addFormats(new Ajv({ strict: false, allErrors: true, schemas: others }));
ajv.validate(schema, file);
console.log(JSON.stringify((ajv.errors ?? []).map((it) => `${it.instancePath} ${it.message}`)));
