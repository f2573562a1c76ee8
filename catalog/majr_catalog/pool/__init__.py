"""A topic's pool: the search that defines it, what that search names, and how it is kept from shifting."""
