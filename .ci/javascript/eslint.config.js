// Patterns start from the project's root, where the linter is run.

import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/target/", "bindings/js/dist/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/tests/**", "bindings/js/*.js", "bindings/js/bench/**", "playground/tools/**"], languageOptions: { globals: globals.node } },
];
