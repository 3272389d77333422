// A product modulo p = 2^255 - 19 in every cycle, from four levels of Karatsuba and so 81 DSP blocks.
//
// The factors are polynomials in x = 2^64. No carry runs further than one limb, so the longest adder has 134 bits.
// In the bounds below, a trailing + allows for the limbs' small excess.
module tughra_multiplier
  import tughra_pkg::*;
#(
    parameter bit Deep = 1
) (
    input  logic     clk_i,
    // Each is the sum of two elements or their difference. Either way, two of its limbs differ by at most 2^65+.
    input  factor_t  a_i,
    input  factor_t  b_i,
    // After multiplier_cycles(Deep).
    output element_t product_o
);

  // Four products of at most 2^130+ each.
  localparam int CoefficientBits = 2 * FactorLimbBits;
  // A coefficient's low 64 bits, and the rest of the one below: at most 2^68 + 2^64+.
  localparam int DigitBits = CoefficientBits - 64;
  // A digit and 38 times another.
  localparam int FoldedBits = 75;

  // With a = a0 + a1 x², this is tughra_karatsuba's identity again.
  logic signed [FactorLimbBits-1:0] a_low[2], a_high[2], a_middle[2], b_low[2], b_high[2], b_middle[2];
  for (genvar i = 0; i < 2; i++) begin : gen_halves
    assign a_low[i] = a_i[i];
    assign b_low[i] = b_i[i];
    assign a_high[i] = a_i[i+2];
    assign b_high[i] = b_i[i+2];
    assign a_middle[i] = a_low[i] - a_high[i];
    assign b_middle[i] = b_high[i] - b_low[i];
  end

  logic [CoefficientBits-1:0] low[3], high[3], middle[3];
  tughra_pair_product #(.DifferenceBits(FactorLimbBits), .Deep(Deep)) u_low (
      .clk_i, .a_i(a_low), .b_i(b_low), .coefficients_o(low)
  );
  tughra_pair_product #(.DifferenceBits(FactorLimbBits), .Deep(Deep)) u_high (
      .clk_i, .a_i(a_high), .b_i(b_high), .coefficients_o(high)
  );
  tughra_pair_product #(.DifferenceBits(FactorLimbBits + 1), .Deep(Deep)) u_middle (
      .clk_i, .a_i(a_middle), .b_i(b_middle), .coefficients_o(middle)
  );

  // low + (low + middle + high) x² + high x⁴, in which two coefficients share a sum.
  logic [CoefficientBits-1:0] overlap, coefficients_q[7];
  assign overlap = low[2] + high[0];
  always_ff @(posedge clk_i) begin
    coefficients_q[0] <= low[0];
    coefficients_q[1] <= low[1];
    coefficients_q[2] <= overlap + low[0] + middle[0];
    coefficients_q[3] <= low[1] + middle[1] + high[1];
    coefficients_q[4] <= overlap + middle[2] + high[2];
    coefficients_q[5] <= high[1];
    coefficients_q[6] <= high[2];
  end

  logic signed [DigitBits-1:0] digits[8];
  assign digits[0] = DigitBits'(coefficients_q[0][63:0]);
  assign digits[7] = coefficients_q[6][CoefficientBits-1:64];
  for (genvar i = 1; i < 7; i++) begin : gen_digit
    assign digits[i] = DigitBits'(coefficients_q[i][63:0]) + coefficients_q[i-1][CoefficientBits-1:64];
  end

  // x⁴ = 38 and 2^255 = 19 modulo p. Both are written as shifts, which keeps them out of DSP blocks.
  logic [FoldedBits-1:0] folded[4];
  for (genvar i = 0; i < 4; i++) begin : gen_fold
    logic signed [FoldedBits-1:0] above;
    assign above = FoldedBits'(digits[i+4]);
    tughra_stage #(.Width(FoldedBits), .Present(Deep)) u_folded (
        .clk_i, .data_i(FoldedBits'(digits[i]) + (above << 5) + (above << 2) + (above << 1)), .data_o(folded[i])
    );
  end

  // What passes the top limb is below 2^11 in size, so every carry is below 2^16.
  logic signed [16:0] overflow, wrapped;
  assign overflow = 17'(signed'(folded[3][FoldedBits-1:63]));
  assign wrapped  = (overflow << 4) + (overflow << 1) + overflow;

  for (genvar i = 0; i < 4; i++) begin : gen_limb
    localparam int Kept = i == 3 ? 63 : 64;
    logic signed [16:0] carry;
    assign carry = i == 0 ? wrapped : 17'(signed'(folded[(i+3)%4][FoldedBits-1:64]));
    tughra_stage #(.Width(LimbBits), .Present(Deep)) u_limb (
        .clk_i, .data_i(LimbBits'(folded[i][Kept-1:0]) + LimbBits'(carry)), .data_o(product_o[i])
    );
  end

endmodule
