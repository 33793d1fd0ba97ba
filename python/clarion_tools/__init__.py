"""The `clarion` command and its pytest plug-in. They are apart from `clarion`, so that they start without NumPy."""
