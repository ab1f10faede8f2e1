"""Apart from the package's own module, which imports the API and so every layer."""

__version__ = "0.1.0"
