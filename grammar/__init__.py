"""The Lark grammar of the workflow language."""
