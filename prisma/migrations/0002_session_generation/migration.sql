-- AlterTable
ALTER TABLE "passwords" ADD COLUMN     "generation" INTEGER NOT NULL DEFAULT 0;
