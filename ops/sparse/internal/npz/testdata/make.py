"""Writes the files of this folder with SciPy and NumPy."""

import numpy as np
import scipy.sparse as sp

dense = np.array([[1, 2, 0, 0, 0, 3], [0, 4, 0, 0, 0, 0], [0, 0, 5, 6, 0, 0], [7, 0, 0, 8, 0, 9]])
sp.save_npz("csr.npz", sp.csr_array(dense.astype("f8")))
sp.save_npz("csc.npz", sp.csc_matrix(dense.astype("f4")), compressed=False)
sp.save_npz("coo.npz", sp.coo_array(dense.astype("i2")))
sp.save_npz("bsr.npz", sp.bsr_array(dense, blocksize=(2, 3)))
sp.save_npz("dia.npz", sp.dia_array(dense.astype("u1")))
sp.save_npz("complex.npz", sp.csr_array(dense * (1 + 2j)))
diagonals = sp.dia_array(dense)
np.savez("foreign.npz", format="dia", shape=dense.shape, offsets=diagonals.offsets.astype(">i8"),
         data=np.asfortranarray(diagonals.data.astype(">f8")))
np.save("column.npy", np.array([[1.5], [-2], [3]], dtype="f4"))
