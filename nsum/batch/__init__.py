"""Summarizes any number of documents in constant memory: in one process, in several, or on a Dask cluster.

`items` lists the work without reading it, a `job` turns a chunk of items into finished output, `local` or
`cluster` hands the chunks out, and `resume` carries on an output file after a kill.
"""
