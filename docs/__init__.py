"""The manual, which ships with swc so that the gateway can give it to an agent."""
