"""Runs real coding agents against a scripted model, and checks what Toolwarden stops and records."""
