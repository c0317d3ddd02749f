//! Reads OBJ and glTF files into triangles and root-motion tracks.
