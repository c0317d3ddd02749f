import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names from users' files must stay text: use `make` or `write`.",
}));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "max-lines-per-function": ["error", 60],
      "no-restricted-properties": ["error", ...markup],
      "prefer-const": "error",
    },
  },
  { files: ["browser/**"], languageOptions: { globals: globals.node } },
];
