"""Works out what the owner means with a language model, whose tools are the actions."""
