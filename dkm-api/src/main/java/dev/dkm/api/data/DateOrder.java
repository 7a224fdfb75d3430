package dev.dkm.api.data;

/** How a date of three numbers is read, where it does not begin with a year of four digits. */
public enum DateOrder {
  /** 31/01/24. */
  DAY_FIRST,
  /** 01/31/24; but 31.01.24, as nearly everyone who uses dots has it. */
  MONTH_FIRST,
  /** 01/31/24, and 01.31.24. */
  MONTH_FIRST_WITH_DOTS,
  /** 24/01/31. */
  YEAR_FIRST
}
