"""The learned judge: linear models over a mail's words, its meaning and what is known of its sender."""
