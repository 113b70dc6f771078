"""What every floor needs: errors, progress, files, limits and small signal tools."""
