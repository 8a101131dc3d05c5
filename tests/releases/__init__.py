from tests.support.servers import configure_django

# Django REST framework reads the settings while it is imported.
configure_django()
