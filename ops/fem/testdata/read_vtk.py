"""Prints, as JSON, what VTK finds in a .vtu file: the size of its cells and the integrals of its arrays."""

import importlib
import json
import sys

reader = importlib.import_module("vtkmodules.vtkIOXML").vtkXMLUnstructuredGridReader()
reader.SetFileName(sys.argv[1])
integrals = importlib.import_module("vtkmodules.vtkFiltersParallel").vtkIntegrateAttributes()
integrals.SetInputConnection(reader.GetOutputPort())
integrals.Update()

found: dict[str, list[float]] = {"cells": [reader.GetOutput().GetNumberOfCells()]}
for data in integrals.GetOutput().GetPointData(), integrals.GetOutput().GetCellData():
    for i in range(data.GetNumberOfArrays()):
        found[data.GetArrayName(i)] = list(data.GetArray(i).GetTuple(0))
print(json.dumps(found))
