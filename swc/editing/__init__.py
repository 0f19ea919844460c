"""Small edits of `.sw` text. Each changes the statements that it must, and keeps comments and layout."""
