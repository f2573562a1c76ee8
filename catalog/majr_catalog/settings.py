"""The name under which WSGI files that follow the manual import the settings."""

from majr_catalog.home.settings import Settings, load_settings

__all__ = ["Settings", "load_settings"]
