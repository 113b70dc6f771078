"""What `import artviz` offers. The commands of the same names are thin shells around it."""
