"""Transcribes voice notes on this machine, with Whisper."""
