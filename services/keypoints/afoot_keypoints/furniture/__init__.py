"""An occasional look for beds, sofas and chairs, with DETR."""
