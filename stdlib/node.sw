# JavaScript and TypeScript: the scripts of package.json, and the usual runners.

tools NodeTests = Bash(
  "npm test", "npm run test", "pnpm test", "yarn test", "node --test", "vitest", "jest"
)
tools NodeChecks = Bash(
  "npm run lint", "pnpm lint", "yarn lint", "eslint", "tsc --noEmit", "prettier --check"
)
tools NodeBuild = Bash("npm run build", "pnpm build", "yarn build")
tools NodeFormat = Bash("prettier --write", "eslint --fix")
tools NodeInstall = Bash(
  "npm install", "npm ci", "pnpm install", "pnpm add", "yarn install", "yarn add"
)
tools NodePublish = Bash("npm publish", "pnpm publish", "yarn publish", "yarn npm publish")

evidence node_tests_pass = "npm test"
evidence node_lint_clean = "npm run lint"
# With `--no`, npx fails where TypeScript is not installed, and downloads nothing.
evidence node_types_clean = "npx --no -- tsc --noEmit"
evidence node_builds = "npm run build"
