// Writes k as ±numerator / denominator modulo L, with both of half size, which halves a verification's doublings
// (Antipa and others, "Accelerated verification of ECDSA signatures", 2005).
//
// This is Euclid's algorithm on L and k, stopped at the first remainder below 2^126. The remainder before it is at
// least 2^126, and its product with the denominator is at most L, so the denominator is in [1, 2^127) for every k.
module tughra_ratio
  import tughra_pkg::*;
  import tughra_program_pkg::HalfBits;
  import tughra_constants_pkg::GroupOrder;
(
    input logic clk_i,
    input logic rst_ni,

    // k is below L.
    input logic         start_i,
    input logic [252:0] k_i,

    // Done lasts one cycle, and the results until the next start.
    output logic  done_o,
    output half_t numerator_o,
    output half_t denominator_o,
    output logic  negative_o
);

  // Each quotient is a long division: shift the divisor up until it passes the dividend, then subtract it on the way
  // back down. That takes two cycles for each of the quotient's bits, and two more.
  typedef enum logic [2:0] {
    Idle,
    Check,
    Rise,
    Fall,
    Swap
  } state_e;

  state_e state_q;
  logic [6:0] shift_q;
  // Each remainder is ± its factor times k. The later pair has a bit more, for passing the earlier one.
  logic [252:0] earlier_q;
  logic [253:0] later_q;
  half_t earlier_factor_q;
  logic [HalfBits+1:0] later_factor_q;

  logic [254:0] difference;
  logic fits, short_enough, unused_difference;
  tughra_wide_adder #(.Width(255)) u_subtracter (
      .a_i(255'(earlier_q)), .b_i(~255'(later_q)), .carry_i(1'b1), .sum_o(difference)
  );
  assign fits = !difference[254];
  assign unused_difference = difference[253];
  assign short_enough = later_q[253:HalfBits] == '0;

  logic shift_up, shift_down;
  assign shift_up = state_q == Check && !short_enough || state_q == Rise && fits;
  assign shift_down = state_q == Rise && !fits || state_q == Fall && shift_q != '0;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {earlier_q, earlier_factor_q} <= {GroupOrder, half_t'(0)};
    end else if (state_q == Swap) begin
      {earlier_q, earlier_factor_q} <= {later_q[252:0], half_t'(later_factor_q)};
    end else if (state_q == Fall && fits) begin
      {earlier_q, earlier_factor_q} <= {difference[252:0], earlier_factor_q + half_t'(later_factor_q)};
    end

    if (start_i) begin
      {later_q, later_factor_q, negative_o} <= {254'(k_i), (HalfBits + 2)'(1), 1'b0};
      shift_q <= '0;
    end else if (state_q == Swap) begin
      {later_q, later_factor_q, negative_o} <= {254'(earlier_q), (HalfBits + 2)'(earlier_factor_q), !negative_o};
    end else if (shift_up) begin
      {later_q, later_factor_q} <= {later_q << 1, later_factor_q << 1};
      shift_q <= shift_q + 1'b1;
    end else if (shift_down) begin
      {later_q, later_factor_q} <= {later_q >> 1, later_factor_q >> 1};
      shift_q <= shift_q - 1'b1;
    end

    case (state_q)
      Check: state_q <= short_enough ? Idle : Rise;
      Rise: if (!fits) state_q <= Fall;
      Fall: if (shift_q == '0) state_q <= Swap;
      Swap: state_q <= Check;
      default: ;
    endcase
    if (start_i) state_q <= Check;
    if (!rst_ni) state_q <= Idle;
    done_o <= rst_ni && state_q == Check && short_enough;
  end

  assign numerator_o   = half_t'(later_q);
  assign denominator_o = half_t'(later_factor_q);

endmodule
