# Keeps secrets from the agent, in every state of whoever uses this.

tools SecretFiles = Read(
  ".env*", "*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.tfstate", "*.tfvars", "id_rsa", "id_dsa",
  "id_ecdsa", "id_ed25519", ".ssh/", ".gnupg/", ".aws/", ".kube/", ".netrc", ".npmrc", ".pypirc",
  ".pgpass", ".git-credentials", "credentials.json"
)
tools HomeSecrets = Read(
  "~/.ssh/", "~/.gnupg/", "~/.aws/", "~/.azure/", "~/.kube/", "~/.config/gcloud/", "~/.config/gh/",
  "~/.docker/config.json", "~/.cargo/credentials.toml", "~/.netrc", "~/.npmrc", "~/.pypirc",
  "~/.pgpass", "~/.git-credentials"
)
tools SecretCommands = Bash("gh auth token", "git credential", "gcloud auth print-access-token"),
  Bash("aws configure export-credentials", "aws secretsmanager get-secret-value")

deny SecretFiles, HomeSecrets, SecretCommands
deny Edit(".env*", "*.pem", "*.key")

hide *_TOKEN, *_SECRET, *_PASSWORD, *_API_KEY, *_ACCESS_KEY, *_SECRET_KEY, *_PRIVATE_KEY,
  PGPASSWORD
