-- Row security on de9im_faults decides which rows of the views a role sees

GRANT SELECT ON de9im_fault_points, de9im_fault_lines, de9im_fault_areas TO PUBLIC;

