"""The places that keep entries. They only store and propose; `Cache` decides what is served."""
