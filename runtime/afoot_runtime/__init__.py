"""What every service needs: settings, the bus, metrics, the model folder and inference."""
