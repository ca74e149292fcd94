"""Files, webcams and network cameras become frames."""
