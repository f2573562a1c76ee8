"""The routes that only programs call, and the OpenAPI document."""
