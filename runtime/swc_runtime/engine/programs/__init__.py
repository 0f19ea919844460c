"""What is known of each program: from the words of one simple command to what it does."""
