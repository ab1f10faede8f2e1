# GIMP rewrites its list of plug-ins, and runs only those that are executable, which a profile's files are not.
cp /var/cache/gimp/pluginrc ~/.config/GIMP/3.0/
chmod +x ~/.config/GIMP/3.0/plug-ins/peek/peek.py
exec gimp "$@"
