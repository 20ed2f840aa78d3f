#!/usr/bin/env python
"""`python manage.py X` is `evalsite X`."""

from evalsite.cli import main

if __name__ == "__main__":
    main()
