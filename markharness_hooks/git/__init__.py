"""Refs, ranges, trees and objects. Knows nothing of markharness."""
