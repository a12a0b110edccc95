"""The web page and the HTTP API of `nsum serve`. `nsum.web.server.create_app` gives the ASGI application."""
