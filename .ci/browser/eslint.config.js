import js from "@eslint/js";

/** @type {import("eslint").Linter.Config[]} */
export default [
  js.configs.recommended,
  // The type checker knows which names exist.
  { rules: { "no-undef": "off" } },
];
