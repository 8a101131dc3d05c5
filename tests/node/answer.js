// Makes the calls on stdin, each `[contract, function, text, options]`, and prints their outcomes.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";

function outcome(run, payload, options) {
  try {
    const result = run(payload, options);
    return {
      result: JSON.stringify(result, (_, one) =>
        typeof one === "bigint" ? { $bigint: `${one}` } : one,
      ),
    };
  } catch (error) {
    if (!error.code || !("path" in error)) return { error: `crash: ${error.stack}`, path: "" };
    return { error: error.code, path: error.path, detail: error.detail };
  }
}

export function answer(contracts) {
  const outcomes = JSON.parse(readFileSync(0, "utf8")).map(([contract, name, text, options]) => {
    const run = name.split(".").reduce((owner, key) => owner[key], contracts[contract]);
    const fromText = outcome(run, text, options);
    // Decoded data gives the same, and is frozen to show that nothing edits it.
    if (fromText.error !== "invalid_json" && /^[[{]/.test(text)) {
      const data = JSON.parse(text, (_, value) => Object.freeze(value));
      if (JSON.stringify(data) === text)
        deepStrictEqual(outcome(run, data, options), fromText, text);
    }
    return fromText;
  });
  console.log(JSON.stringify(outcomes));
}
