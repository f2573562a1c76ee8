"""The library: every record that was brought, and the articles that they make."""
